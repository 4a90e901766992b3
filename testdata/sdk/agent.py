"""Runs a streamed tool loop with each official SDK, for each city in argv.

It knows nothing of tooltape: the clients take their address and key from the
environment. Each line of output is a JSON list: API, city, answer or error.
"""

import json
import sys

import anthropic
import openai
from google import genai
from google.genai import errors, types

SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}


def forecast(city):
    return f"18 °C in {city}"


def chat(question):
    client = openai.OpenAI()
    tools = [{"type": "function", "function": {"name": "forecast", "parameters": SCHEMA}}]
    messages = [{"role": "user", "content": question}]
    while True:
        with client.chat.completions.stream(model="scripted", tools=tools, messages=messages) as stream:
            message = stream.get_final_completion().choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message)
        for call in message.tool_calls:
            result = forecast(**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


def responses(question):
    client = openai.OpenAI()
    tools = [{"type": "function", "name": "forecast", "parameters": SCHEMA, "strict": False}]
    items = [{"role": "user", "content": question}]
    while True:
        with client.responses.stream(model="scripted", tools=tools, input=items) as stream:
            response = stream.get_final_response()
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            return response.output_text
        items += response.output
        for call in calls:
            result = forecast(**json.loads(call.arguments))
            items.append({"type": "function_call_output", "call_id": call.call_id, "output": result})


def messages(question):
    client = anthropic.Anthropic()
    tools = [{"name": "forecast", "input_schema": SCHEMA}]
    history = [{"role": "user", "content": question}]
    while True:
        with client.messages.stream(model="scripted", max_tokens=99, tools=tools, messages=history) as stream:
            content = stream.get_final_message().content
        calls = [block for block in content if block.type == "tool_use"]
        if not calls:
            return content[-1].text
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": forecast(**c.input)} for c in calls]
        history += [{"role": "assistant", "content": content}, {"role": "user", "content": results}]


def gemini(question):
    client = genai.Client()
    tools = [{"function_declarations": [{"name": "forecast", "parameters_json_schema": SCHEMA}]}]
    session = client.chats.create(model="scripted", config={"tools": tools})
    message = question
    while True:
        parts = [p for chunk in session.send_message_stream(message) for p in chunk.candidates[0].content.parts]
        calls = [p.function_call for p in parts if p.function_call]
        if not calls:
            return "".join(p.text for p in parts)
        message = [types.Part.from_function_response(name=c.name, response={"output": forecast(**c.args)}) for c in calls]


for city in sys.argv[1:]:
    for api in chat, responses, messages, gemini:
        try:
            result = api(f"Weather in {city}")
        except (openai.APIStatusError, anthropic.APIStatusError, errors.APIError) as error:
            result = str(error)
        print(json.dumps([api.__name__, city, result]))
