"""Runs semble and model2vec for the ranking benchmark: JSON on stdin, JSON on stdout."""

import json
import sys
import time

from semble import SembleIndex
from semble.index.dense import load_model

job = json.load(sys.stdin)
model, _ = load_model(job["model"])


def measure(repository):
    start = time.perf_counter()
    index = SembleIndex.from_path(repository["folder"], model_path=job["model"])
    index_ms = (time.perf_counter() - start) * 1000
    answers = [index.search(each["query"], top_k=job["limit"]) for each in repository["queries"]]
    return {"indexMs": index_ms, "results": [[span_of(hit.chunk) for hit in hits] for hits in answers]}


def span_of(chunk):
    return {"path": chunk.file_path, "start_line": chunk.start_line, "end_line": chunk.end_line}


runs = [measure(repository) for repository in job["repositories"]]
json.dump({"runs": runs, "vectors": model.encode(job["texts"]).tolist()}, sys.stdout)
