"""The NUS pipeline for written text (Dahlmeier, Ng and Tran, HOO 2011)."""
