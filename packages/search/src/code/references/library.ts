/**
 * What the standard libraries do with a project's values. No library is read: the languages agree on
 * most names, so one table serves all. A wrapper such as `Promise<T>` or `Option<T>` counts as its `T`.
 */
import { type Lazy, type LibraryValue, libraryObject, type Value } from './values.ts';

function words(text: string): ReadonlySet<string> {
  return new Set(text.split(/\s+/));
}

const WRAPPERS = words(`Promise PromiseLike Awaited Readonly Partial Required Pick Omit NonNullable
  Exclude Extract InstanceType WeakRef NoInfer Optional Final ClassVar Annotated Awaitable Option Result
  Box Arc Rc Weak Pin Cow Cell RefCell Ref RefMut Mutex RwLock MutexGuard OnceLock OnceCell LazyLock
  ManuallyDrop NonNull Future Poll Task ValueTask Lazy Nullable CompletableFuture AtomicReference`);
/** These give their first argument, or wrap it. */
const WRAPPING =
  words(`Some Ok Ready new pin resolve freeze assign copy deepcopy structuredClone clone
  append requireNonNull take replace`);
const UNWRAPPING = words(`unwrap expect ok ok_or ok_or_else map_err context with_context unwrap_or
  unwrap_or_else unwrap_or_default clone cloned copied to_owned as_ref as_mut as_deref as_deref_mut
  borrow borrow_mut lock read write take deref upgrade get_mut into_inner orElse orElseThrow catch
  finally bind ConfigureAwait`);

const LISTS = words('List ArrayList LinkedList Set HashSet BTreeSet VecDeque Collection Sequence');
const MAPS = words(`Map ReadonlyMap WeakMap HashMap BTreeMap IndexMap TreeMap LinkedHashMap
  ConcurrentHashMap Dictionary IDictionary IReadOnlyDictionary`);
/** A loop over one of these gives its first type argument. */
const KEYED = words(`dict Dict Mapping MutableMapping defaultdict OrderedDict map Generator
  AsyncGenerator`);
const TUPLES = words('tuple Tuple');

const ONE_ITEM = words(`get at find findLast pop shift first last next peek nth min max remove poll
  pop_front pop_back popleft front back last_mut first_mut get_mut setdefault findFirst getValue First
  FirstOrDefault Single Last`);
const SAME_ITEMS =
  words(`filter slice splice concat sort toSorted reverse toReversed copy iter iter_mut
  into_iter rev skip take chain collect drain peekable to_vec as_slice stream iterator sorted toList
  Where ToList ToArray OrderBy`);
const COLLECTING = words('list set frozenset tuple sorted reversed iter from deque');
const MAPPING = words('map then and_then filter_map Select');
const VISITING = words(`forEach filter find findLast findIndex some every flatMap flat_map any all
  for_each retain position is_some_and sort toSorted sort_by sort_by_key inspect anyMatch ifPresent
  Where Any All First FirstOrDefault OrderBy`);

const nothing: Lazy = () => [];

/** An object of a library's type. */
export function libraryInstance(
  { name, receiver }: LibraryValue,
  typeArgs: Lazy[],
  call: Caller,
): Value[] {
  const [first = nothing] = typeArgs;
  if (WRAPPERS.has(name)) return first();
  if (name === 'ReturnType') return first().flatMap((each) => call(each, []));
  const isImported =
    receiver !== undefined && ![LISTS, MAPS, KEYED].some((known) => known.has(name));
  return [{ ...libraryObject(name, ...typeArgs), isImported }];
}

/** Whether a wrapper around a project's value may have a method of that name. */
export function isWrapperMethod(name: string): boolean {
  return UNWRAPPING.has(name) || MAPPING.has(name) || VISITING.has(name) || name === 'get';
}

export function libraryItem({ name, typeArgs }: LibraryValue): Value[] {
  if (MAPS.has(name)) return [libraryObject('tuple', ...typeArgs)];
  if (TUPLES.has(name)) return typeArgs.flatMap((each) => each());
  return typeArgs.at(KEYED.has(name) ? 0 : -1)?.() ?? [];
}

export function libraryIndexed({ name, typeArgs }: LibraryValue, index?: number): Value[] {
  const own = TUPLES.has(name) && index !== undefined ? typeArgs[index] : undefined;
  return (own ?? typeArgs.at(-1))?.() ?? [];
}

type Caller = (callee: Value, args: Lazy[]) => Value[];

export interface Operations {
  call: Caller;
  item(value: Value): Value[];
}

export function libraryResult(callee: LibraryValue, args: Lazy[], given: Operations): Value[] {
  const { name, receiver } = callee;
  const [first = nothing] = args;
  const isMethod =
    receiver?.is === 'instance' || (receiver?.is === 'library' && receiver.isInstance);
  if (isMethod) return methodResult(name, receiver, first, given);

  const items: Lazy = () => first().flatMap(given.item);
  if (COLLECTING.has(name) && receiver?.is !== 'module') return [listOf(items)];
  if (name === 'next') return items();
  if (name === 'enumerate') return [listOf(() => [libraryObject('tuple', nothing, items)])];
  if (name === 'values') return [listOf(() => first().flatMap(valuesOf))];
  if (name === 'new' && receiver?.is === 'library' && !WRAPPERS.has(receiver.name))
    return libraryInstance(receiver, [], given.call);
  if (WRAPPING.has(name)) return first();
  // By convention, a function with a capital is a constructor.
  return !receiver && /^(?:[A-Z]|(?:dict|str)$)/.test(name) ? [libraryObject(name)] : [];
}

function methodResult(name: string, receiver: Value, first: Lazy, given: Operations): Value[] {
  const mapped: Lazy = () => first().flatMap((callback) => given.call(callback, []));
  if (receiver.is !== 'library') {
    if (MAPPING.has(name)) return mapped();
    return UNWRAPPING.has(name) || name === 'get' || name === 'filter' ? [receiver] : [];
  }
  const items: Lazy = () => libraryItem(receiver);
  const [keys = nothing] = receiver.typeArgs;
  const isKeyed = MAPS.has(receiver.name) || KEYED.has(receiver.name);
  if (ONE_ITEM.has(name) && receiver.typeArgs.length > 0) return valuesOf(receiver);
  if (MAPPING.has(name)) return [listOf(mapped)];
  if (/^(?:values|values_mut|into_values)$/.test(name)) return [listOf(() => valuesOf(receiver))];
  if (/^(?:keys|keySet)$/.test(name)) return [listOf(keys)];
  if (/^(?:entries|items|entrySet)$/.test(name) && isKeyed)
    return [listOf(() => [libraryObject('tuple', ...receiver.typeArgs)])];
  if (/^(?:entries|enumerate)$/.test(name))
    return [listOf(() => [libraryObject('tuple', nothing, items)])];
  return SAME_ITEMS.has(name) || UNWRAPPING.has(name) ? [receiver] : [];
}

/** A method such as `map` takes a callback, which in turn takes the items. */
export function libraryParameter(callee: LibraryValue, index: number): Value[] {
  const { name, receiver, typeArgs } = callee;
  if (name === 'Callable') return typeArgs[index]?.() ?? [];
  if (!receiver || receiver.is === 'module' || index !== 0) return [];
  const items: Lazy = () => (receiver.is === 'library' ? valuesOf(receiver) : [receiver]);
  if (/^(?:push|add|append|unshift)$/.test(name)) return items();
  if (name === 'reduce') return [libraryObject('Callable', nothing, items)];
  if (!MAPPING.has(name) && !VISITING.has(name)) return [];
  return [libraryObject('Callable', items, /sort/i.test(name) ? items : nothing)];
}

function valuesOf(value: Value): Value[] {
  return value.is === 'library' ? libraryIndexed(value) : [];
}

function listOf(items: Lazy): Value {
  return libraryObject('list', items);
}
