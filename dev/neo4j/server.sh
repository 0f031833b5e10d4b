#!/usr/bin/env bash
# A Neo4j Community server for development and tests, on 127.0.0.1 only. `make neo4j` fetches its jars.
#   server.sh run HOME PORT PASSWORD   serve Bolt in the foreground; the password counts on the first run only
#   server.sh admin HOME ARGUMENT...   run neo4j-admin
set -euo pipefail
jars="$(cd "$(dirname "$0")/../.." && pwd)/.neo4j/lib/*"
command=$1
mkdir -p "$2/conf"
home=$(cd "$2" && pwd)
shift 2

java=(java -cp "$jars" "-Xmx${NEO4J_HEAP:-768m}" -XX:+UseSerialGC ${NEO4J_JAVA_OPTIONS:-}
  --add-opens=java.base/{java.nio,java.io,sun.nio.ch}=ALL-UNNAMED)

cat >"$home/conf/neo4j.conf" <<CONF
server.default_listen_address=127.0.0.1
server.http.enabled=false
dbms.usage_report.enabled=false
server.bolt.telemetry.enabled=false
dbms.security.allow_csv_import_from_file_urls=false
server.memory.pagecache.size=${NEO4J_PAGE_CACHE:-512m}
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
CONF

admin() { NEO4J_HOME=$home NEO4J_CONF=$home/conf "${java[@]}" org.neo4j.cli.AdminTool "$@"; }

case $command in
  admin) admin "$@" ;;
  run)
    echo "server.bolt.listen_address=127.0.0.1:$1" >>"$home/conf/neo4j.conf"
    [[ -e $home/data/dbms/auth.ini ]] || admin dbms set-initial-password "$2" >/dev/null
    exec "${java[@]}" org.neo4j.server.CommunityEntryPoint --home-dir="$home" --config-dir="$home/conf"
    ;;
  *) echo "usage: $0 run|admin HOME ..." >&2 && exit 2 ;;
esac
