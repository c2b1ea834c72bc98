# goreleaser release --snapshot --clean   builds all of this into dist/, and publishes nothing.
# It needs a JDK and Maven, for the jar in replay/.
version: 2
project_name: splittool

before:
  hooks:
    - mkdir -p build/completions
    - sh -c 'for shell in bash zsh fish; do go run . completion $shell > build/completions/splittool.$shell; done'
    - sh -c 'go run -buildvcs=true . man | gzip -9n > build/splittool.1.gz'
    - mvn --batch-mode --quiet -f replay package

builds:
  - env: [CGO_ENABLED=0]
    # --version reads the tag or commit that Go stamps into the binary.
    flags: [-trimpath, -buildvcs=true]
    tags: [urfave_cli_no_docs] # leaves out a Markdown parser that only slows the start
    ldflags: [-s -w]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - conformance/README.md # the docs link to these three
      - format/builtin.go
      - format/library_test.go
      - convert/schema.json
      - {src: replay/target/splittool-replay.jar, strip_parent: true}
      - {src: build/splittool.1.gz, dst: man/splittool.1.gz}
      - {src: build/completions/*, dst: completions, strip_parent: true}

nfpms:
  - formats: [deb, rpm]
    description: Follow a Spark or Hadoop job's splits, from their rule to their records and tasks
    maintainer: The splittool authors
    license: Apache-2.0
    section: utils
    contents:
      - {src: build/splittool.1.gz, dst: /usr/share/man/man1/splittool.1.gz}
      - {src: build/completions/splittool.bash, dst: /usr/share/bash-completion/completions/splittool}
      - {src: build/completions/splittool.fish, dst: /usr/share/fish/vendor_completions.d/splittool.fish}
      - {src: build/completions/splittool.zsh, dst: /usr/share/zsh/vendor-completions/_splittool, packager: deb}
      - {src: build/completions/splittool.zsh, dst: /usr/share/zsh/site-functions/_splittool, packager: rpm}
      - {src: convert/schema.json, dst: /usr/share/splittool/schema.json}
      - {src: replay/target/splittool-replay.jar, dst: /usr/share/splittool/splittool-replay.jar}
      - {src: LICENSE, dst: /usr/share/doc/splittool/copyright}

release:
  disable: true
