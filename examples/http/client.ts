import createClient from "openapi-fetch";

import type { components, paths } from "./schema.js";

const { MEMORY_URL = "http://127.0.0.1:8000", MEMORY_TOKEN } = process.env;
const api = createClient<paths>({ baseUrl: MEMORY_URL, headers: { Authorization: `Bearer ${MEMORY_TOKEN}` } });

async function ok<T>(call: Promise<{ data?: T; error?: components["schemas"]["Problem"] }>): Promise<T> {
  const { data, error } = await call;
  if (error) throw new Error(`${error.error}: ${error.detail}`);
  return data as T;
}

const fact = await ok(api.POST("/memories", { body: { text: "Northfield Dental has 25 seats" } }));
const params = { path: { id: fact.id } };
await ok(api.PATCH("/memories/{id}", { params, body: { text: "Northfield Dental has 40 seats", version: fact.version } }));
const [hit] = await ok(api.POST("/recall", { body: { query: "How many seats?" } }));
console.log("Recalled:", hit.memory.text);

const conversation = crypto.randomUUID();
for (const message of ["I am allergic to peanuts.", "What am I allergic to?"]) {
  const turn = await ok(api.POST("/prepare", { body: { message, conversation } }));
  const reply = turn.plain_reply; // or your model's, with turn.prompt in its system prompt
  const learned = await ok(api.POST("/observe", { body: { ticket: turn.ticket, reply } }));
  const trail = await ok(api.GET("/replies/{response_id}/trail", { params: { path: { response_id: turn.response_id } } }));
  for (const memory of learned) console.log("Learned:", memory.text);
  for (const { memory, via } of trail) if (via === "match") console.log("Relied on:", memory.text);
}
await ok(api.POST("/end", { body: { conversation } }));

await ok(api.DELETE("/memories/{id}", { params }));
console.log("Left:", (await ok(api.GET("/memories"))).items.map((memory) => memory.text).join("; "));
