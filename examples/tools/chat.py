"""Answer one message with a model that has memory tools: python chat.py "I moved to Lisbon" """

import os
import sys
import uuid

from pydantic_ai import Agent

from memory_manager import MemoryStore
from memory_manager.agent import memory_tools

store = MemoryStore(".data/memory.db")
dana = store.as_user("dana", agent="Milky")
response_id = uuid.uuid4().hex

agent = Agent(
    os.environ.get("MODEL", "anthropic:claude-haiku-4-5"),
    instructions="Recall before you answer, and remember lasting facts about the person.",
    tools=memory_tools(dana, response_id),
)
print(agent.run_sync(sys.argv[1]).output)

for hit in dana.recalled_for(response_id):
    print("Recalled:", hit.memory.text)
for notice in dana.notices(response_id):
    print(f"{notice.kind.capitalize()}:", notice.text or notice.previous)
