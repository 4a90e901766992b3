"""An application that builds its own clients, out of the tests' reach.

Each function imports its SDK, so that a test run alone starts quickly.
"""

import asyncio


def chat(text):
    import openai

    answer = openai.OpenAI().chat.completions.create(model="scripted", messages=[{"role": "user", "content": text}])
    return answer.choices[0].message.content


def responses_async(text):
    import openai

    async def ask():
        async with openai.AsyncOpenAI() as client:
            return await client.responses.create(model="scripted", input=text)

    return asyncio.run(ask()).output_text


def messages(text):
    import anthropic

    answer = anthropic.Anthropic().messages.create(model="scripted", max_tokens=9, messages=[{"role": "user", "content": text}])
    return answer.content[0].text


def messages_async(text):
    import anthropic

    async def ask():
        async with anthropic.AsyncAnthropic() as client:
            return await client.messages.create(model="scripted", max_tokens=9, messages=[{"role": "user", "content": text}])

    return asyncio.run(ask()).content[0].text


def gemini(text):
    from google import genai

    with genai.Client() as client:
        return client.models.generate_content(model="scripted", contents=text).text


def gemini_async(text):
    from google import genai

    async def ask():
        async with genai.Client().aio as client:
            return await client.models.generate_content(model="scripted", contents=text)

    return asyncio.run(ask()).text
