"""A retriever that speaks JSON Lines, and stops the run if a request lacks a key."""

import json
import sys

DOCUMENT = {"id", "text", "project", "type", "scope", "privacy", "principal", "lifecycle", "recorded_at"}
DOCUMENT |= {"valid_from", "valid_until", "title", "session", "speaker", "date", "caption"}
FILTERS = {"project", "type", "scope", "principal", "lifecycles", "valid_at", "known_at"}

for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "index":
        documents = request["documents"]
        missing = DOCUMENT - documents[0].keys()
        reply = {}
    else:
        assert request["op"] == "search"
        missing = FILTERS - request["filters"].keys()
        found = [d for d in documents if (d["text"], d["project"]) == (request["text"], request["filters"]["project"])]
        reply = {"hits": [{"id": document["id"], "score": 1.0} for document in found[: request["limit"]]]}
    print(json.dumps({"error": f"missing {missing}"} if missing else reply), flush=True)
