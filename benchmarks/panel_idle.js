// Opens a socket for each person and says on it what this tab said on its own, so that the server sees as many
// open panels. Like Reflex's client, each answers pings and sends back the events that the server asks for.
([model, people]) => {
  const [address, protocols] = wire.options;
  const [hello, ...events] = wire.sent.filter((frame) => frame.startsWith("4"));
  const PREFIX = "42/_event,";
  window.panels = people.map((person) => {
    const own = (frame) => frame.replaceAll(model, person);
    const { router_data } = JSON.parse(own(events[0]).slice(PREFIX.length))[1];
    const url = new URL(address);
    url.searchParams.set("token", crypto.randomUUID());
    const socket = new wire.Socket(url, protocols);
    const panel = { socket, shown: "" };
    socket.onmessage = ({ data }) => {
      if (data.startsWith("0")) return socket.send(own(hello));
      if (data === "2") return socket.send("3");
      if (!data.startsWith(PREFIX)) return;
      if (/"is_hydrated\w*": ?true/.test(data)) events.forEach((frame) => socket.send(own(frame)));
      if (data.includes('"text":')) panel.shown = data;
      for (const event of JSON.parse(data.slice(PREFIX.length))[1].events ?? []) {
        socket.send(PREFIX + JSON.stringify(["event", { ...event, router_data }]));
      }
    };
    return panel;
  });
}
