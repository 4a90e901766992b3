# A go-vcr cassette, recorded by tooltape. To read it: tooltape show FILE
tooltape:
  format: 1
  upstreams:
  - name: openai
    url: http://127.0.0.1:34001/v1
  via: both
interactions:
- id: 0
  tooltape:
    upstream: openai
    case: "b"
    run: 2
    first_byte: 715µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 58
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"new"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-d5b1017f7655","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 777µs
- id: 1
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 286µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 56
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"1"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-0ed7d0e39f0c","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 316µs
- id: 2
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 177µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 56
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"2"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-66fd4e189c99","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 198µs
- id: 3
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 182µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 56
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"3"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-9a2309b0ead8","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 203µs
- id: 4
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 561µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 56
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"4"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-9fed58544300","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 586µs
- id: 5
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 318µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 56
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"5"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-266f9de06754","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 414µs
- id: 6
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 226µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 56
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"6"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-81ec7885a193","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 246µs
- id: 7
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 155µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 56
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"7"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-67da6013c7f7","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 173µs
- id: 8
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 331µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 56
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"8"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-cf30467d1df5","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 351µs
- id: 9
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 269µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 56
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"9"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-8bf225cdfc8a","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 295µs
- id: 10
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 387µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 57
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"10"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-f8adb6af9c87","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 418µs
- id: 11
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 501µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 57
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"11"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-2c2f942b8443","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 535µs
- id: 12
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 272µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 57
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"12"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-9293bed7cb4e","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 293µs
- id: 13
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 534µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 57
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"13"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-ac4b24857262","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 600µs
- id: 14
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 379µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 57
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"14"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-20a1d0ef34af","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 556µs
- id: 15
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 491µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 57
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"15"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-47674995b36d","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 531µs
- id: 16
  tooltape:
    upstream: openai
    case: "a"
    run: 2
    first_byte: 376µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 57
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"16"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-93b5f34a3e3d","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":14,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":24}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 402µs
- id: 17
  tooltape:
    upstream: openai
    case: "c"
    run: 2
    first_byte: 279µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 1058
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-one"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 299
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-8396e5d21e82","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":264,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":274}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 374µs
- id: 18
  tooltape:
    upstream: openai
    case: "c"
    run: 2
    first_byte: 716µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 1066
    host: 127.0.0.1:34001
    body: |-
      {"model":"m","messages":[{"role":"user","content":"turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-turn-one-and-two"}]}
    url: http://127.0.0.1:34001/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 299
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-f66dccec6a49","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":266,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":276}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 796µs
version: 2
