version: "2"

linters:
  default: standard
  enable:
    - bidichk # invisible characters that reorder source text
    - copyloopvar
    - durationcheck
    - gocheckcompilerdirectives # a mistyped go:embed is otherwise a comment
    - misspell
    - nolintlint
    - rowserrcheck # a query that fails half way would pass for a short result
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - linters: [errcheck]
        text: 'Error return value of `(fmt\.Fprint\w*|.*\.Close)` is not checked'

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
