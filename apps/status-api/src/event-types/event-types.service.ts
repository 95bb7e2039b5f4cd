import { Injectable } from '@nestjs/common';
import { checkTypeName, checkVersions, Clock } from '@waybill/domain';
import { Database, type EventType } from '@waybill/ledger';
import type { Actor } from '@waybill/service';
import {
  changesTo,
  checkMaskedPaths,
  ConfigurationStore,
  type DeletedDto,
  newestFirst,
  notFound,
  type Page,
  type TimeRangeQuery,
  refuseFixed,
  requireEveryAccount,
  toPage,
} from '../common';
import type { CreateEventTypeDto, EventTypeDto, EventTypeVersionDto, UpdateEventTypeDto } from './event-type.dto';

/** The catalog, which all accounts share. */
@Injectable()
export class EventTypesService {
  constructor(
    private readonly db: Database,
    private readonly store: ConfigurationStore,
    private readonly clock: Clock,
  ) {}

  create(caller: Actor, { reason, versions = [], ...columns }: CreateEventTypeDto): Promise<EventTypeDto> {
    requireEveryAccount(caller);
    checkTypeName(columns.name);
    checkMaskedPaths(columns.maskedPaths);
    checkVersions(versions);
    const data = { ...columns, versions: JSON.stringify(versions), createdAt: new Date(this.clock.now()) };

    return this.store.edit(caller, 'event type', async ({ tx, record }) => {
      const type = await tx.eventType.create({ data });
      await record({ action: 'event_type.create', target: type.name, accountId: null, reason });
      return show(type);
    });
  }

  async list(query: TimeRangeQuery): Promise<Page<EventTypeDto>> {
    const { bounds, keyOf, ...order } = newestFirst(query, 'name');
    return toPage(await this.db.prisma.eventType.findMany({ where: bounds, ...order }), query, keyOf, show);
  }

  async get(name: string): Promise<EventTypeDto> {
    const type = await this.db.prisma.eventType.findUnique({ where: { name } });
    if (!type) throw notFound('event type');
    return show(type);
  }

  async update(caller: Actor, name: string, { reason, ...patch }: UpdateEventTypeDto): Promise<EventTypeDto> {
    requireEveryAccount(caller);
    const before = await this.get(name);
    const changes = changesTo(before, { ...patch, createdAt: undefined });
    refuseFixed(changes, ['name']);
    checkMaskedPaths(changes.maskedPaths);
    checkVersions(changes.versions ?? []);
    const fields = Object.keys(changes);
    if (fields.length === 0) return before;

    return this.store.edit(caller, 'event type', async ({ tx, record }) => {
      const data = { ...changes, versions: changes.versions && JSON.stringify(changes.versions) };
      const type = await tx.eventType.update({ where: { name }, data });
      await record({ action: 'event_type.update', target: name, accountId: null, reason, detail: { fields } });
      return show(type);
    });
  }

  async delete(caller: Actor, name: string, reason?: string): Promise<DeletedDto> {
    requireEveryAccount(caller);
    await this.store.edit(caller, 'event type', async ({ tx, record }) => {
      await tx.eventType.delete({ where: { name } });
      await record({ action: 'event_type.delete', target: name, accountId: null, reason });
    });
    return { id: name, deleted: true };
  }
}

function show({ name, description, owner, effect, maskedPaths, versions, createdAt }: EventType): EventTypeDto {
  return {
    name,
    description,
    owner,
    effect,
    maskedPaths,
    versions: JSON.parse(versions) as EventTypeVersionDto[],
    createdAt,
  };
}
