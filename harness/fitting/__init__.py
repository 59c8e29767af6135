"""The three stages (features, sampler, model), and tuning over them."""
