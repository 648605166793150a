"""N-gram language models, for the NUS engine and for `transcribe --lm`."""
