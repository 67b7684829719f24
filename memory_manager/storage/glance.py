"""Several reads in a row that need the same thing, such as who is asking, and look it up once.

Any write that the thread makes starts the glance afresh.
"""

from memory_manager.domain.memo import Memo

_seen = Memo("glance")
glancing, once, forget = _seen.keeping, _seen.once, _seen.forget
