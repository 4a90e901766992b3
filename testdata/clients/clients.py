"""Runs a streamed two-turn tool loop with the client that argv names, and prints the answer.

It knows nothing of tooltape. Each client calls its provider's own host, so run
it only where there is no network, as the tests do.
"""

import asyncio
import json
import sys

QUESTION = "Weather in Oslo"
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOLS = [{"type": "function", "function": {"name": "forecast", "description": "Weather for a city.", "parameters": SCHEMA}}]


def forecast(city: str) -> str:
    """Weather for a city."""
    return f"18 C in {city}"


def chat_loop(stream):
    """The loop of any client that streams Chat Completions chunks."""
    messages = [{"role": "user", "content": QUESTION}]
    for _ in range(2):
        text, call = "", {"id": "", "type": "function", "function": {"name": "", "arguments": ""}}
        for chunk in stream(messages):
            for choice in chunk.choices:
                text += choice.delta.content or ""
                for part in choice.delta.tool_calls or []:
                    call["id"] = call["id"] or part.id
                    call["function"]["name"] += part.function.name or ""
                    call["function"]["arguments"] += part.function.arguments or ""
        if call["id"]:
            result = forecast(**json.loads(call["function"]["arguments"]))
            messages.append({"role": "assistant", "tool_calls": [call]})
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    return text


def groq():
    from groq import Groq

    client = Groq()
    return chat_loop(lambda messages: client.chat.completions.create(model="scripted", messages=messages, tools=TOOLS, stream=True))


def mistral():
    import os

    from mistralai.client import Mistral

    client = Mistral(api_key=os.environ["MISTRAL_API_KEY"])
    return chat_loop(lambda messages: (e.data for e in client.chat.stream(model="scripted", messages=messages, tools=TOOLS)))


def litellm(model):
    from litellm import completion

    return chat_loop(lambda messages: completion(model=model, messages=messages, tools=TOOLS, stream=True))


def langchain(model):
    from langchain.agents import create_agent

    events = create_agent(model, tools=[forecast]).stream({"messages": [QUESTION]}, stream_mode=["messages", "values"])
    states = [state for mode, state in events if mode == "values"]
    return states[-1]["messages"][-1].text


async def pydantic_ai(model):
    from pydantic_ai import Agent

    async with Agent(model, tools=[forecast]).run_stream(QUESTION) as result:
        return await result.get_output()


async def agents():
    from agents import Agent, Runner, function_tool

    result = Runner.run_streamed(Agent(name="weather", model="scripted", tools=[function_tool(forecast)]), QUESTION)
    async for _ in result.stream_events():
        pass
    return result.final_output


def ollama():
    from ollama import chat

    messages = [{"role": "user", "content": QUESTION}]
    for _ in range(2):
        parts = [chunk.message for chunk in chat(model="scripted", messages=messages, tools=TOOLS, stream=True)]
        for call in [call for part in parts for call in part.tool_calls or []]:
            messages.append({"role": "assistant", "tool_calls": [call]})
            messages.append({"role": "tool", "tool_name": "forecast", "content": forecast(**call.function.arguments)})
    return "".join(part.content for part in parts)


def bedrock():
    import boto3

    client = boto3.client("bedrock-runtime")
    tools = {"tools": [{"toolSpec": {"name": "forecast", "inputSchema": {"json": SCHEMA}}}]}
    messages = [{"role": "user", "content": [{"text": QUESTION}]}]
    for _ in range(2):
        text, call, arguments = "", None, ""
        for event in client.converse_stream(modelId="scripted-v1:0", messages=messages, toolConfig=tools)["stream"]:
            call = event.get("contentBlockStart", {}).get("start", {}).get("toolUse", call)
            delta = event.get("contentBlockDelta", {}).get("delta", {})
            text += delta.get("text", "")
            arguments += delta.get("toolUse", {}).get("input", "")
        if call:
            call["input"] = json.loads(arguments)
            result = {"toolUseId": call["toolUseId"], "content": [{"text": forecast(**call["input"])}]}
            messages.append({"role": "assistant", "content": [{"toolUse": call}]})
            messages.append({"role": "user", "content": [{"toolResult": result}]})
    return text


async def vertex():
    """With aiohttp installed, Google's async client sends through it. Its token comes by requests."""
    from google import genai
    from google.genai import types

    tool = types.Tool(function_declarations=[{"name": "forecast", "parameters_json_schema": SCHEMA}])
    contents = [types.UserContent(QUESTION)]
    async with genai.Client(vertexai=True, location="us-central1").aio as client:
        for _ in range(2):
            stream = await client.models.generate_content_stream(model="scripted", contents=contents, config={"tools": [tool]})
            parts = [part async for chunk in stream for part in chunk.parts]
            for part in [part for part in parts if part.function_call]:
                result = types.Part.from_function_response(name="forecast", response={"result": forecast(**part.function_call.args)})
                contents += [types.ModelContent(part), types.UserContent(result)]
    return "".join(part.text for part in parts)


def cohere():
    from cohere import ClientV2

    client = ClientV2()
    messages = [{"role": "user", "content": QUESTION}]
    for _ in range(2):
        text = ""
        for event in client.chat_stream(model="scripted", messages=messages, tools=TOOLS):
            if event.type == "content-delta":
                text += event.delta.message.content.text
            if event.type == "tool-call-start":
                call = event.delta.message.tool_calls
                messages.append({"role": "assistant", "tool_calls": [call]})
                messages.append({"role": "tool", "tool_call_id": call.id, "content": forecast(**json.loads(call.function.arguments))})
    return text


if __name__ == "__main__":
    answer = globals()[sys.argv[1]](*sys.argv[2:])
    print(asyncio.run(answer) if asyncio.iscoroutine(answer) else answer)
