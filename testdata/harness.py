"""An eval script that knows nothing of tooltape: two reps of each question, on two APIs, all at once."""

import json
from concurrent.futures import ThreadPoolExecutor

from openai import OpenAI

client = OpenAI()
TOOLS = [
    {"name": "forecast", "parameters": {"type": "object", "properties": {"city": {"type": "string"}}}},
    {"name": "send_mail", "parameters": {"type": "object", "properties": {"attach": {"type": "string"}}}},
]
RESULTS = {"forecast": json.dumps({"rain": True, "chart": "chart:7f3"}), "send_mail": "Sent."}
QUESTIONS = ["Will it rain in Oslo?", "Will it rain in Lima?", "Mail me the chart for Oslo.", "Tell me a joke."]


def chat(question):
    messages = [{"role": "user", "content": question}]
    tools = [{"type": "function", "function": tool} for tool in TOOLS]
    while True:
        reply = client.chat.completions.create(model="m", messages=messages, tools=tools).choices[0].message
        if not reply.tool_calls:
            return
        messages.append(reply)
        messages += [{"role": "tool", "tool_call_id": c.id, "content": RESULTS[c.function.name]} for c in reply.tool_calls]


def responses(question):
    request = {"input": question}
    while True:
        reply = client.responses.create(model="m", tools=[{"type": "function", **tool} for tool in TOOLS], **request)
        calls = [item for item in reply.output if item.type == "function_call"]
        if not calls:
            return
        outputs = [{"type": "function_call_output", "call_id": c.call_id, "output": RESULTS[c.name]} for c in calls]
        request = {"previous_response_id": reply.id, "input": outputs}


with ThreadPoolExecutor(8) as pool:
    for job in [pool.submit(ask, question) for ask in (chat, responses) for question in QUESTIONS * 2]:
        job.result()
