# A go-vcr cassette, recorded by tooltape. To read it: tooltape show FILE
tooltape:
  format: 1
  via: proxy
  hosts:
  - '*.models.test'
interactions:
- id: 0
  tooltape:
    upstream: a.models.test
    run: 1
    first_byte: 56.141ms
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 67
    host: a.models.test
    body: |-
      {"model":"scripted","messages":[{"role":"user","content":"Hello"}]}
    url: https://a.models.test/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 334
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer 1 from a.models.test for ","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-bc8f60f93a28","model":"scripted","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":16,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":26}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 56.232ms
version: 2
