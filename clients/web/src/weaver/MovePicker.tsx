import { Card, Cards, Member, Offers, offersOf, signed, Take, titled } from "../kit";
import { gradeOf } from "../kit/Stakes";
import { percent } from "../kit/words";
import type { Offer, Stakes } from "../protocol";
import { Item } from "./Gear";
import { type Game, type Hero, useWeaver } from "./game";
import { Points } from "./Points";
import { Vitals } from "./Vitals";

type Move = Game["moves"][string];

export function rolledWith({ attributes, weaver_picks }: Move): string {
  if (weaver_picks) return "The Weaver picks";
  if (attributes.length > 2) return "Any attribute";
  return attributes.map(titled).join(" or ") || "No roll";
}

function Odds({ stakes }: { stakes: Stakes }) {
  const possible = stakes.odds.filter(({ chance }) => chance > 0);
  return (
    <span class="odds-bar" aria-hidden="true">
      {possible.map(({ outcome, chance }) => (
        <i key={outcome} class={gradeOf(stakes, outcome)} style={{ flexGrow: chance * 100 }} />
      ))}
    </span>
  );
}

function MoveTile({ move, offer }: { move: Move; offer: Offer }) {
  const { stakes } = offer;
  const bonus = stakes && signed(Number(stakes.terms.bonus));
  const chance = stakes && `${percent(1 - (stakes.odds[0]?.chance ?? 0))} to succeed`;
  return (
    <Take
      offer={offer}
      class="wv-tile"
      label={[move.name, bonus, chance].filter(Boolean).join(", ")}
    >
      <strong class="spread">
        {move.name} <b>{bonus}</b>
      </strong>
      <small class="wv-trigger">{move.trigger}</small>
      {stakes && <Odds stakes={stakes} />}
      <small>{stakes ? `${stakes.sources[0]?.label} · ${chance}` : rolledWith(move)}</small>
    </Take>
  );
}

export function MovePicker({ id, sheet }: Hero) {
  const { view, game } = useWeaver();
  const offers = offersOf(view, id, "move");
  const moves = Object.entries(game.moves)
    .map(([key, move]) => ({
      key,
      move,
      offer: offers.find(({ command }) => command.move === key),
    }))
    .sort((one, other) => Number(other.move.fighting) - Number(one.move.fighting));
  const closed = moves.filter(({ offer }) => !offer).map(({ move }) => move.name);
  const waits = game.hazard && game.hazard.turn !== id;
  const handy = Object.entries(sheet.gear).filter(([, item]) => item.damage !== null);
  return (
    <Cards>
      <Member id={id} wide>
        <Vitals id={id} sheet={sheet} />
        <Offers about={id} group={["automatic", "free"]} small />
      </Member>
      <Card title="Moves" wide>
        {waits && <p class="hint">Out of turn, only reactions and free acts are open.</p>}
        <div class="wv-tiles">
          {moves.map(
            ({ key, move, offer }) => offer && <MoveTile key={key} move={move} offer={offer} />,
          )}
        </div>
        {!waits && closed.length > 0 && <p class="hint">Not open now: {closed.join(", ")}.</p>}
      </Card>
      {handy.length > 0 && (
        <Card title="Weapons">
          <ul class="wv-items">
            {handy.map(([key, item]) => (
              <Item key={key} owner={id} id={key} item={item} brief />
            ))}
          </ul>
        </Card>
      )}
      <Points />
    </Cards>
  );
}
