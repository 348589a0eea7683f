"""The networks' binary inputs. Add a group only at the end of its function, so old models load."""
