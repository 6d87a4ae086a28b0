"""The trusted side, in a worker: it starts sandboxed processes, and believes nothing that they say."""
