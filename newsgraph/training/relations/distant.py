from newsgraph.training.relations import finetune  # HANDOVER

Trial = finetune.RelationReport
train_distant = finetune.train_relations
