"""How uncertain the estimates are. `choice.inference_for` picks one of these for a fit."""
