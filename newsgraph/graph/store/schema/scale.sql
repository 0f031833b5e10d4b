-- Small indexes that spare a small change to a large graph a scan of all its edges, profiles or merges.

CREATE INDEX edges_of_subclasses ON edges (source_tail, origin, source_head) WHERE type = 'SUBCLASS_OF';
CREATE INDEX edges_stated_by_tail ON edges (stated_by) WHERE stated_by != source_head;
CREATE INDEX merges_proposed ON merges (source_key, other) WHERE reason = 'name';
