# A go-vcr cassette, recorded by tooltape. To read it: tooltape show FILE
tooltape:
  format: 1
  upstreams:
  - name: openai
    url: http://127.0.0.1:41069/v1
  mask:
  - kept \d
interactions:
- id: 0
  tooltape:
    upstream: openai
    case: "a"
    run: 1
    first_byte: 1.327ms
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 61
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"kept 1"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-f5380f70719f","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":15,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":25}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 1.41ms
- id: 1
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 685µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 63
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-1"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-ed291c5b01b3","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":15,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":25}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 728µs
- id: 2
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 468µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 63
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-2"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-e25355c9d035","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":15,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":25}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 504µs
- id: 3
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 422µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 63
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-3"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-1de67e58c366","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":15,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":25}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 456µs
- id: 4
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 567µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 63
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-4"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-6469e069e81d","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":15,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":25}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 599µs
- id: 5
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 460µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 63
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-5"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-db0045e1c57c","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":15,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":25}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 493µs
- id: 6
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 506µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 63
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-6"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-2957cb94c9fd","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":15,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":25}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 575µs
- id: 7
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 455µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 63
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-7"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-dc60b0c21c88","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":15,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":25}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 489µs
- id: 8
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 509µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 63
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-8"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-d183c54f3d03","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":15,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":25}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 557µs
- id: 9
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 446µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 63
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-9"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-226a8925d21b","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":15,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":25}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 499µs
- id: 10
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 492µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 64
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-10"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-c8fe08fd77f5","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":16,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":26}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 525µs
- id: 11
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 530µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 64
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-11"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-043315c3eff6","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":16,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":26}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 563µs
- id: 12
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 415µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 64
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-12"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-352bca846b48","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":16,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":26}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 447µs
- id: 13
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 429µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 64
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-13"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-e71c359e4cad","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":16,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":26}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 462µs
- id: 14
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 453µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 64
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-14"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-41798589ecc4","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":16,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":26}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 485µs
- id: 15
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 410µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 64
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-15"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-9936a778f109","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":16,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":26}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 442µs
- id: 16
  tooltape:
    upstream: openai
    case: "c"
    run: 1
    first_byte: 528µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 64
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"packed-20"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 297
    body: |-
      {"choices":[{"finish_reason":"stop","index":0,"message":{"content":"ok","role":"assistant"}}],"created":1700000000,"id":"chatcmpl-b8df046187e1","model":"m","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":16,"prompt_tokens_details":{"cached_tokens":0},"total_tokens":26}}
    headers:
      Content-Type:
      - application/json
    status: 200 OK
    code: 200
    duration: 566µs
- id: 17
  tooltape:
    upstream: openai
    case: "b"
    run: 2
    first_byte: 1.395ms
    superseded: true
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 58
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"new"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 108
    body: |-
      {"error":{"code":"invalid_request_error","message":"slow down","param":null,"type":"invalid_request_error"}}
    headers:
      Content-Type:
      - application/json
    status: 429 Too Many Requests
    code: 429
    duration: 1.397ms
- id: 18
  tooltape:
    upstream: openai
    case: "b"
    run: 2
    first_byte: 485µs
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 58
    host: 127.0.0.1:41069
    body: |-
      {"model":"m","messages":[{"role":"user","content":"new"}]}
    url: http://127.0.0.1:41069/v1/chat/completions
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
    duration: 563µs
version: 2
