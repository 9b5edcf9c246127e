version: v2
modules:
  - path: proto
lint:
  use: [STANDARD]
  ignore_only:
    # Every carrier of the link uses one pair of messages, and so does the hop.
    # An owner manages a commander with the same messages as its studio.
    RPC_REQUEST_RESPONSE_UNIQUE:
      - proto/seatline/v1/link.proto
      - proto/seatline/cluster
      - proto/seatline/v1/owner.proto
      - proto/seatline/v1/commander.proto
      - proto/seatline/v1/policy.proto
    RPC_REQUEST_STANDARD_NAME: [proto/seatline/v1/link.proto, proto/seatline/cluster]
    RPC_RESPONSE_STANDARD_NAME: [proto/seatline/v1/link.proto, proto/seatline/cluster]
