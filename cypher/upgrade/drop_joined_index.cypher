// An index of format 1.
DROP INDEX graphevent_cluster_joined IF EXISTS
