"""What turns a next-word model into a chatbot. The questions are in `experiments/ask.py`."""
