"""The HTTP interface: plain JSON, and Rasa's NLG protocol."""

import asyncio
import logging
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nlg_trainer.errors import UserError
from nlg_trainer.serving.live import LiveProject
from nlg_trainer.wording.generator import MAX_TOP

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 2_000_000  # Rasa sends a conversation's whole history with each request.
REFRESH_S = 0.5
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Question(BaseModel):
    act: str
    top: Annotated[int, Field(ge=1, le=MAX_TOP)] = 1
    variety: Annotated[float | None, Field(ge=0, le=1)] = None


class Utterances(BaseModel):
    act: str
    utterances: list[str]


class Tracker(BaseModel):
    slots: dict[str, Any] = {}


class Channel(BaseModel):
    name: str | None = None


class RasaQuestion(BaseModel):
    response: str
    arguments: dict[str, Any] | None = None
    tracker: Tracker = Tracker()
    channel: Channel | None = None


def make_app(
    path: Path, variety: float = 0.0, *, local: bool = True, suggestions: bool = False
) -> FastAPI:
    live = LiveProject(path, suggestions=suggestions)

    async def keep_fresh() -> None:
        while True:
            await asyncio.sleep(REFRESH_S)
            try:
                await asyncio.to_thread(live.refresh)
            except UserError as error:
                log.warning("%s The last good wordings stay in use.", error)
                await asyncio.sleep(10)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        task = asyncio.create_task(keep_fresh())
        yield
        task.cancel()

    app = FastAPI(title="NLG Trainer", lifespan=lifespan, docs_url=None, redoc_url=None)
    app.add_middleware(_BodyLimit)
    if local:  # Keeps out a web page that has pointed its own name at this machine.
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=[*_LOOPBACK, "[::1]"])

    @app.exception_handler(UserError)
    async def explain(_: Request, error: UserError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 422)

    @app.exception_handler(RequestValidationError)
    async def refuse(_: Request, error: RequestValidationError) -> JSONResponse:
        """Without the input, which JSON may not be able to hold: it could be NaN."""
        faults = (f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors())
        return JSONResponse({"detail": " ".join(faults)}, 422)

    # These run on the event loop: answers take microseconds, and threads would share one GIL.
    @app.post("/generate")
    async def generate(question: Question) -> Utterances:
        wanted = variety if question.variety is None else question.variety
        if question.top == 1:
            return Utterances(
                act=question.act, utterances=[live.generator.reply(question.act, wanted)]
            )
        return Utterances(
            act=question.act, utterances=live.generator.generate(question.act, question.top, wanted)
        )

    @app.post("/nlg")
    async def rasa(question: RasaQuestion) -> dict[str, Any]:
        slots = question.tracker.slots | (question.arguments or {})
        channel = (question.channel and question.channel.name) or ""
        return live.rasa.answer(question.response, slots, channel, variety)

    @app.get("/health")
    async def health() -> dict[str, int]:
        return {"version": live.version}

    return app


def serve(path: Path, host: str, port: int, variety: float, *, suggestions: bool) -> None:
    app = make_app(path, variety, local=host in _LOOPBACK, suggestions=suggestions)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise UserError(
            f"Can't listen on {host}, port {port} ({error}). Choose another --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(
        f"Serving {path} on http://{host}:{listener.getsockname()[1]}", file=sys.stderr, flush=True
    )
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


class _BodyLimit:
    """Refuses a large body by its stated length, or else as soon as too much of it has come."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def counted() -> Message:
            nonlocal size
            stated = int(dict(scope["headers"]).get(b"content-length", 0))
            message = await receive() if stated <= MAX_BODY_BYTES else {}
            size += len(message.get("body", b""))
            if max(size, stated) > MAX_BODY_BYTES:
                raise HTTPException(413, f"The request is over {MAX_BODY_BYTES // 10**6} MB.")
            return message

        await self._app(scope, counted if scope["type"] == "http" else receive, send)
