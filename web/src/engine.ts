/** The engine as WebAssembly. `crates/grundy-web` is its other half, and `grundy-native` compiles rules for it. */

interface Exports {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  message(length: number): number;
  answer(): number;
}

export class Engine {
  private readonly exports: Exports;
  /** The places in the table of functions that compiled rules have given back. */
  private readonly free: number[] = [];

  constructor(module: WebAssembly.Module) {
    const install = (address: number, length: number) => this.install(address, length);
    const uninstall = (place: number) => {
      this.exports.__indirect_function_table.set(place, null);
      this.free.push(place);
    };
    this.exports = new WebAssembly.Instance(module, { page: { install, uninstall } }).exports as unknown as Exports;
  }

  /** The size of its memory. */
  get bytes(): number {
    return this.exports.memory.buffer.byteLength;
  }

  /** The reply to a request, both in JSON. */
  answer(request: string): string {
    const bytes = new TextEncoder().encode(request);
    this.message(bytes.length).set(bytes);
    return new TextDecoder().decode(this.message(this.exports.answer()));
  }

  private message(length: number): Uint8Array {
    // This may grow the memory, which replaces its buffer.
    const address = this.exports.message(length);
    return new Uint8Array(this.exports.memory.buffer, address, length);
  }

  protected install(address: number, length: number): number {
    const { memory, __indirect_function_table: table } = this.exports;
    let entry;
    try {
      const module = new WebAssembly.Module(new Uint8Array(memory.buffer, address, length));
      entry = new WebAssembly.Instance(module, { engine: { memory, table } }).exports.entry;
    } catch {
      // Browsers limit the size of a function. Such rules are interpreted.
      return 0;
    }
    const place = this.free.pop() ?? table.grow(1);
    table.set(place, entry);
    return place;
  }
}
