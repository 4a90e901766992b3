"""Prints what each official SDK makes of a streamed answer from the server at argv[1]."""

import json
import sys

import anthropic
import openai
from google import genai

origin, messages = sys.argv[1], [{"role": "user", "content": "Hi"}]

client = openai.OpenAI(base_url=origin + "/v1", api_key="none")
with client.chat.completions.stream(model="m", messages=messages) as stream:
    answer = stream.get_final_completion()
message = answer.choices[0].message
call = message.tool_calls[0].function
print(message.content, call.name, json.loads(call.arguments)["city"], answer.usage.prompt_tokens)

with client.responses.stream(model="m", input=messages) as stream:
    answer = stream.get_final_response()
call = answer.output[-1]
print(answer.output_text, call.name, json.loads(call.arguments)["city"], answer.usage.input_tokens)

client = anthropic.Anthropic(base_url=origin, api_key="none")
with client.messages.stream(model="m", max_tokens=9, messages=messages) as stream:
    answer = stream.get_final_message()
call = answer.content[-1]
print(answer.content[1].text, call.name, call.input["city"], answer.usage.input_tokens)

client = genai.Client(api_key="none", http_options={"base_url": origin})
chunks = list(client.models.generate_content_stream(model="m", contents="Hi"))
parts = [part for chunk in chunks for part in chunk.candidates[0].content.parts if not part.thought]
call = next(part.function_call for part in parts if part.function_call)
print("".join(part.text or "" for part in parts), call.name, call.args["city"], chunks[-1].usage_metadata.prompt_token_count)
