"""From a network's token probabilities to words, their rivals and the likelihood of a text."""
