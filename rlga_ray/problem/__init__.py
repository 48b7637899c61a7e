"""Instances, their files and their solutions. Nothing here searches."""
