version: v2
managed:
  enabled: true
  override:
    - file_option: go_package_prefix
      value: github.com/seatline/seatline/gen
plugins:
  - local: tools/bin/protoc-gen-go
    out: gen
    opt: paths=source_relative
  - local: tools/bin/protoc-gen-connect-go
    out: gen
    opt: paths=source_relative
