PYTHON ?= python3
NEO4J_PORT ?= 7687
BIN := .venv/bin

.PHONY: demo test test-neo4j test-ray test-images neo4j lint setup

demo: setup
	$(BIN)/newsgraph demo

test: setup
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

test-ray: setup
	$(BIN)/pytest -q tests/pipeline -m ray

# It installs PyTorch and downloads a model of 800 MB.
test-images: setup
	$(BIN)/pip install -q -c constraints.txt -e '.[images]'
	$(BIN)/pytest -q tests/pictures -m images

test-neo4j: setup .neo4j/fetched .neo4j/tck.jar
	$(BIN)/pytest -q tests/graph -m neo4j

# Serves in the foreground until Ctrl-C, with its data in .neo4j/home.
neo4j: .neo4j/fetched .neo4j/password
	@echo 'In another shell: export NEWSGRAPH_NEO4J_URI=bolt://127.0.0.1:$(NEO4J_PORT)' \
		'NEWSGRAPH_NEO4J_PASSWORD=$$(cat $(CURDIR)/.neo4j/password)'
	@dev/neo4j/server.sh run .neo4j/home $(NEO4J_PORT) "$$(cat .neo4j/password)"

.neo4j/fetched: dev/neo4j/pom.xml
	rm -rf .neo4j/lib
	mvn -q -B -f $< org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies \
		-DincludeScope=runtime -DoutputDirectory="$(CURDIR)/.neo4j/lib"
	touch $@

.neo4j/tck.jar:
	mvn -q -B org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
		-Dartifact=org.opencypher:tck:1.0.0-M23 -Dmdep.stripVersion -DoutputDirectory="$(CURDIR)/.neo4j"

.neo4j/password:
	mkdir -p .neo4j
	umask 077 && $(PYTHON) -c 'import secrets; print(secrets.token_hex(12))' >$@

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	touch $@
