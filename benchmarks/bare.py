"""The least that FastAPI can do for a request, under plain uvicorn."""

import socket

import uvicorn
from fastapi import FastAPI

app = FastAPI()


@app.get("/")
async def hello() -> dict[str, str]:
    return {"status": "ok"}


if __name__ == "__main__":
    listener = socket.socket(proto=socket.IPPROTO_TCP)  # or asyncio lets short replies wait
    listener.bind(("127.0.0.1", 0))
    listener.listen()
    print(f"It is at http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
    quiet = {"log_level": "warning", "access_log": False, "timeout_keep_alive": 600}
    uvicorn.Server(uvicorn.Config(app, loop="asyncio", http="h11", **quiet)).run([listener])
