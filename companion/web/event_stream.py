"""Sends batches of server-sent events to a viewer."""

from collections.abc import AsyncIterator, Sequence

from fastapi.sse import EventSourceResponse, ServerSentEvent, format_sse_event


def event_stream(batches: AsyncIterator[Sequence[ServerSentEvent]]) -> EventSourceResponse:
    """A batch is one write, since handing FastAPI each message costs too much with a hundred viewers."""
    chunks = (b"".join(map(_written, batch)) async for batch in batches)
    return EventSourceResponse(chunks, headers={"x-accel-buffering": "no"})  # a proxy must not hold it back


def _written(message: ServerSentEvent) -> bytes:
    return format_sse_event(data_str=message.raw_data, event=message.event, id=message.id, retry=message.retry)
