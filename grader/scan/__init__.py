"""From images of paper to what is written in its boxes. Only `images` and `model` work without the extra."""
