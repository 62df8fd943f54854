/** The Weaver's settings, and every move with its results. */
import { Card, Cards, Offers, offersOf, Take } from "../kit";
import { useWeaver } from "./game";
import { RESULTS } from "./LatestRolls";
import { rolledWith } from "./MovePicker";

export function RulesPage() {
  const { view, game } = useWeaver();
  const settings = offersOf(view, "rules");
  return (
    <Cards>
      <Card title="Moves" aside={<Offers about="moves" small />}>
        <ul class="lines">
          {Object.entries(game.moves).map(([id, move]) => (
            <li key={id}>
              <details class="wv-fold">
                <summary>
                  {move.name} <small>{rolledWith(move)}</small>
                </summary>
                <p class="wv-goal">{move.trigger}</p>
                {Object.entries(move.results).map(
                  ([band, text]) =>
                    text && (
                      <p key={band} class="hint">
                        <b class="wv-tag">{RESULTS[band]}</b> {text}
                      </p>
                    ),
                )}
                {move.added && <Offers about={id} small />}
              </details>
            </li>
          ))}
        </ul>
      </Card>
      {settings.length > 0 && (
        <Card title="Settings">
          <p class="hint">
            Tap one to change it. Foes and armor already in play keep their numbers.
          </p>
          <div>
            {settings.map((offer) => (
              <Take key={offer.label} offer={offer} class="wv-setting">
                <span>{offer.label}</span> <b>{offer.note}</b>
              </Take>
            ))}
          </div>
        </Card>
      )}
    </Cards>
  );
}
