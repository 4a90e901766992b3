# A go-vcr cassette, recorded by tooltape. To read it: tooltape show FILE
tooltape:
  format: 1
  via: both
  hosts:
  - tickets.test
interactions:
- id: 0
  tooltape:
    upstream: mcp:notes
    case: "red"
    run: 1
    first_byte: 16.668ms
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 125
    host: ''
    body: |-
      {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"add_note","_meta":{"progressToken":2,"tooltape/case":"red"}}}
    headers:
      Content-Type:
      - application/json
      X-Tooltape-Query:
      - complete
    url: stdio:///notes
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 218
    body: |+
      event: message
      data: {"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":2,"progress":1}}

      event: message
      data: {"jsonrpc":"2.0","id":2,"result":{"content":[{"type":"text","text":"note 1"}]}}

    headers:
      Content-Type:
      - text/event-stream
    status: 200 OK
    code: 200
    duration: 16.753ms
- id: 1
  tooltape:
    upstream: mcp:notes
    run: 1
    first_byte: 17.626ms
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 116
    host: ''
    body: |-
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","clientInfo":{"name":"one"}}}
    headers:
      Content-Type:
      - application/json
      X-Tooltape-Query:
      - complete
    url: stdio:///notes
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 89
    body: |+
      event: message
      data: {"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-11-25"}}

    headers:
      Content-Type:
      - text/event-stream
    status: 200 OK
    code: 200
    duration: 17.657ms
- id: 2
  tooltape:
    upstream: tickets.test
    run: 2
    first_byte: 20.094ms
  request:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 71
    host: tickets.test
    body: |-
      {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"open"}}
    headers:
      Content-Type:
      - application/json
      X-Tooltape-Query:
      - complete
    url: https://tickets.test/mcp
    method: POST
  response:
    proto: HTTP/1.1
    proto_major: 1
    proto_minor: 1
    content_length: 78
    body: |+
      event: message
      data: {"jsonrpc":"2.0","id":1,"result":{"ticket":1,"for":""}}

    headers:
      Content-Type:
      - text/event-stream
      Mcp-Session-Id:
      - TOOLTAPE-REDACTED
    status: 200 OK
    code: 200
    duration: 20.106ms
version: 2
