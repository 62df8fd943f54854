import { signal } from "@preact/signals";
import { Join } from "../features/lobby/Join";
import { Lobby } from "../features/lobby/Lobby";
import { NoSeat } from "../features/lobby/NoSeat";
import { SeatLink } from "../features/lobby/SeatLink";
import { parseRoute, type Route, tableAddress } from "../session/routes";
import { heldSeats, setStored } from "../storage";
import { lazily } from "../ui/lazily";
import { TablePage } from "./TablePage";

const Home = lazily(async () => (await import("../features/lobby/Home")).Home);
const HostPage = lazily(async () => (await import("../features/hosting/HostPage")).HostPage);
const Book = lazily(async () => (await import("../features/chronicle/Book")).Book);
const Display = lazily(async () => (await import("./DisplayPage")).DisplayPage);

function arrive(): Route {
  const route = parseRoute(location.hash);
  if (route.page === "host") {
    setStored("hostKey", route.key);
    history.replaceState(null, "", "#/");
  }
  return route;
}

const current = signal(arrive());
addEventListener("hashchange", () => {
  current.value = arrive();
});

export function App() {
  const route = current.value;
  switch (route.page) {
    case "home":
      return <Home />;
    case "host":
      return <Home key={route.key} />;
    case "hosting":
      return (
        <Lobby title="The host's page">
          <HostPage />
        </Lobby>
      );
    case "seat":
      return <SeatLink key={route.token} campaign={route.campaign} token={route.token} />;
    case "join":
      return <Join key={route.invite} campaign={route.campaign} invite={route.invite} />;
    case "display":
      return <Display key={route.token} {...route} />;
    case "read":
      return <Book key={route.key} campaign={route.campaign} token={route.key} />;
    case "book": {
      const seats = heldSeats().filter(({ campaign }) => campaign === route.campaign);
      const held = seats.find(({ seat }) => seat === route.seat) ?? seats[0];
      if (!held) return <NoSeat key={route.campaign} campaign={route.campaign} />;
      return <Book key={held.token} {...held} back={tableAddress(held)} />;
    }
    case "table": {
      const held = heldSeats().find(
        ({ campaign, seat }) => campaign === route.campaign && seat === (route.seat ?? seat),
      );
      if (held) return <TablePage key={held.token} held={held} />;
      return <NoSeat key={route.campaign} campaign={route.campaign} />;
    }
  }
}
