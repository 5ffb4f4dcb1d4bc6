"""Seeded generators of labelled, synthetic collections."""

from graphevent.training.worlds.demo import demo_world
from graphevent.training.worlds.photos import PhotoStyle, photo_world
from graphevent.training.worlds.posts import PostStyle, post_world
from graphevent.training.worlds.world import World, as_tables

__all__ = ["PhotoStyle", "PostStyle", "World", "as_tables", "demo_world", "photo_world", "post_world"]
