"""The effects by ordinal, ten to a row. PlayerEffects stores the ordinals, so the order must never change."""

_TABLE = """
    None Fire Ice Darkness Poison_Cloud Web Light Concussion Find_Secret_Door Illusion
    Dragon__s_Breath_Fire Dragon__s_Breath_Ice Turn_Undead Whirlwind Breathe_Water Feather_Fall
        Night_Vision Wizard_Eye Peek HitsMax
    Hits Exp Stamina StamLeft Permanent_Strength Permanent_Dexterity Permanent_Intelligence
        Permanent_Wisdom Permanent_Constitution Permanent_Charisma
    Temporary_Strength Temporary_Dexterity Temporary_Intelligence Temporary_Wisdom
        Temporary_Constitution Temporary_Charisma Shield Regenerate_Health Regenerate_Mana
        Regenerate_Stamina
    Protection_from_Fire Protection_from_Cold Protection_from_Poison Protection_from_Fire_and_Ice
        Protection_from_Blind_and_Fear Protection_from_Stun_and_Death Resist_Fear Resist_Blind
        Resist_Stun Resist_Lightning
    Resist_Death Resist_Zonk Sacred_Ring Bless Blind Fear Poison Balm Naphtha Ale
    Wine Beer Coffee Water Youth_Potion Drake_Potion Blindness_Cure Mana_Restore Stamina_Restore Nitro
    OrcBalm Permanent_Mana Whiskey Rum Unlocked_Horizontal_Door Unlocked_Vertical_Door Hide_in_Shadows
        Flight Find_Secret_Rockwall Hide_Door
    MindControl Black_Fog Lightning_Storm Fire_Storm Lava Lightning Hello_Immobility Animal_Affinity
        Dog_Follow Fireball
    Flesh_to_Stone Blizzard Speed Flame_Shield Image Charm_Animal Protection_from_Undead Command_Undead
        Silence Acid
    Obfuscation Contagion Ornic_Flame Dragon__s_Breath_Wind Dragon__s_Breath_Storm Radiant_Orb
        Locust_Swarm Venom Protection_from_Acid Ferocity
    Savagery Weapon_Proc Ensnare Dragon__s_Breath_Poison Dragon__s_Breath_Acid Protection_from_Lightning
        Remove_Lesser_Curse Remove_Greater_Curse Shelter Regeneration
    Ataraxia Mark_of_Vitality Fog Thunderwave Polymorph Shapeshift Hunter__s_Mark Barkskin Stoneskin
        Detect_Undead
    Cynosure Trochilidae Protection_from_Hellspawn Bazymon__s_Bounty Lagniappe The_Withering Drudgery
        Gnostikos Cognoscere Umbral_Form
    Tempest Faerie_Fire Juvenis Acumen Gumption Quaesitum Walking_Death
"""
NAMES = _TABLE.split()
