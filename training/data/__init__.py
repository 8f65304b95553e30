"""From rated recordings to the windows that a model is fitted on."""
