# Neo4j, the API, and a worker that links each file of articles put into ./inbox. See docs/neo4j.md.
x-newsgraph: &newsgraph
  build: .
  init: true
  restart: unless-stopped
  environment: &neo4j
    NEWSGRAPH_NEO4J_URI: bolt://neo4j:7687
    NEWSGRAPH_NEO4J_PASSWORD: ${NEWSGRAPH_NEO4J_PASSWORD:?choose a password of 8 or more characters}
  volumes:
    - graph:/data
    - ./inbox:/inbox:ro

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEWSGRAPH_NEO4J_PASSWORD:?choose a password of 8 or more characters}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_server_memory_heap_max__size: 2g
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD-SHELL, 'NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell "RETURN 1"']
      interval: 15s
      timeout: 15s
      start_period: 2m

  worker:
    <<: *newsgraph
    command: [watch, /inbox, --every, "10"]
    depends_on:
      neo4j: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import newsgraph; newsgraph.open('/data/graph', create=False).close()"]
      interval: 15s
      start_period: 2m

  api:
    <<: *newsgraph
    environment:
      <<: *neo4j
      NEWSGRAPH_TOKEN: ${NEWSGRAPH_TOKEN:?choose a long secret, which the pages and the API will ask for}
    command: [serve, --host, 0.0.0.0, --port, "8000", --allow-host, api]
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      worker: { condition: service_healthy } # it makes the database folder
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 3m

volumes:
  graph:
  neo4j:
