version: "2"
run:
  build-tags: [conformance]
linters:
  default: standard
  enable: [misspell]
  settings:
    misspell:
      ignore-rules: [ect] # a time zone of Java's
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
