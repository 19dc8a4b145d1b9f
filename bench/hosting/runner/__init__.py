"""The steps of the Play workflow: prepare, play, pack, collect and push."""
