# Made-up traffic in vcrpy's format, for the package's example. No model gave these answers.
interactions:
  - request:
      method: POST
      uri: http://127.0.0.1:8080/v1/chat/completions
      body: >-
        {"model": "scripted", "messages": [{"role": "user", "content": "Will it rain tomorrow?"}],
        "tools": [{"type": "function", "function": {"name": "forecast"}}, {"type": "function", "function": {"name": "history"}}]}
    response:
      status: {code: 200}
      body:
        string: >-
          {"model": "scripted", "choices": [{"finish_reason": "tool_calls", "message": {"role": "assistant",
          "tool_calls": [{"id": "1", "type": "function", "function": {"name": "forecast", "arguments": "{}"}}]}}]}
  - request:
      method: POST
      uri: http://127.0.0.1:8080/v1/chat/completions
      body: >-
        {"model": "scripted", "messages": [{"role": "user", "content": "Did it rain yesterday?"}],
        "tools": [{"type": "function", "function": {"name": "forecast"}}, {"type": "function", "function": {"name": "history"}}]}
    response:
      status: {code: 200}
      body:
        string: >-
          {"model": "scripted", "choices": [{"finish_reason": "tool_calls", "message": {"role": "assistant",
          "tool_calls": [{"id": "1", "type": "function", "function": {"name": "history", "arguments": "{}"}}]}}]}
version: 1
