// Lists that the API gives a page at a time.

/** @import {Client, Parameters} from "./client.js" */

/**
 * The items of every page.
 * @template {Api.Route} R
 * @param {Client} client @param {R} route @param {Parameters} parameters
 * @returns {Promise<Api.Reply<R> extends {items: infer Items} ? Items : never>}
 */
export async function allOf(client, route, parameters) {
  /** @type {any} */
  const { items, next } = await client.call(route, parameters);
  return next === null ? items : items.concat(await allOf(client, route, { ...parameters, after: next }));
}
