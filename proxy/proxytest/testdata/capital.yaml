# Recorded from a scripted provider, not from a model.
# A go-vcr cassette, recorded by tooltape. To read it: tooltape show FILE
tooltape:
  format: 1
  upstreams:
  - name: openai
    url: http://127.0.0.1:42793/v1
interactions:
- id: 0
  tooltape:
    upstream: openai
    run: 1
    first_byte: 1.355ms
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 107
    host: 127.0.0.1:42793
    body: |-
      {"model":"my-model","messages":[{"role":"user","content":"What is the capital of Norway?"}],"stream":false}
    headers:
      Accept:
      - application/json
      Content-Type:
      - application/json
    url: http://127.0.0.1:42793/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 324
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"Oslo, says the script.","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-08d5652dfdc3","model":"scripted","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":26,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":36}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 1.599ms
version: 2
