Feature: Staff

  Background:
    Given I add player and character "Ann"

  Scenario: A player cannot build
    Given the server is started
    When I log on as "Ann"
    And I type "dig Cellar"
    Then I see "Command 'dig Cellar' is not available."

  Scenario: A builder can
    Given I set the character's permissions to "Builder"
    And the server is started
    When I log on as "Ann"
    And I type "dig/teleport Cellar"
    Then I see "Created room Cellar"

  Scenario: The admin hands out a sword
    Given the server is started
    When I log on as "Ann"
    And the admin types "spawn sword"
    And the admin types "get sword"
    And the admin types "give sword = Ann"
    Then I carry "a sword"

  Scenario: The admin boots a player
    Given the server is started
    When I log on as "Ann"
    And the admin types "boot Ann : Time for bed"
    Then I see "Time for bed"
    And I am disconnected
