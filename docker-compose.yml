# The Neo4j version that a workspace runs, for those who prefer a container. See docs/database.md.
#
#   export NEO4J_PASSWORD=...    # 8 characters or more, and no slash
#   docker compose up --detach --wait
#   export NEO4J_URI=bolt://127.0.0.1:7687
services:
  neo4j:
    image: neo4j:5.26.30-community
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of 8 characters or more}"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD-SHELL", "NEO4J_USERNAME=neo4j NEO4J_PASSWORD=\"$${NEO4J_AUTH#neo4j/}\" cypher-shell 'RETURN 1'"]
      interval: 15s
      timeout: 15s
      retries: 5
      start_period: 60s
    stop_grace_period: 60s
    restart: unless-stopped

volumes:
  data:
